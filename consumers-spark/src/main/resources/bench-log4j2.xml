<?xml version="1.0" encoding="UTF-8"?>
<Configuration>
  <Appenders>
    <Console name="stderr" target="SYSTEM_ERR">
      <PatternLayout pattern="%d{HH:mm:ss.SSS} [%t] %p %c - %m%n"/>
    </Console>
  </Appenders>
  <Loggers>
    <Root level="${sys:org.slf4j.simpleLogger.defaultLogLevel:-warn}">
      <AppenderRef ref="stderr"/>
    </Root>
  </Loggers>
</Configuration>
