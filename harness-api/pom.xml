<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>bench</groupId>
    <artifactId>bench-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>harness-api</artifactId>
  <description>What an engine sees, and the child process that hosts it.</description>
</project>
