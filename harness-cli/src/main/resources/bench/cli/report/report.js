// Draws the charts. Labels come from users' files, so they only ever go into text nodes.
'use strict';
const { span, groups, curves } = JSON.parse(document.getElementById('data').textContent);
const FAINT = '#5b6675';
const GRID_LINES = { lineStyle: { color: '#e6eaee' } };
const PART_COLOURS = { publish: '#d5dbe3', commit: '#a3afbf', fetch: '#66768c', 'catch-up': '#2c3747', 'fetch + catch-up': '#49576a' };
const PAUSE_SYMBOLS = { engine: 'triangle', broker: 'diamond', coordinator: 'rect' };
// A log axis has no zero, so that is drawn at this value.
const FLOOR = 0.01;

const onLog = (value) => Math.max(FLOOR, value);
const short = (value) => Number(value.toPrecision(3)).toLocaleString('en-US', { maximumFractionDigits: 4 });
const having = (key) => groups.filter((group) => group[key] && Object.keys(group[key]).length > 0);
const axis = (type, more) => ({ type, splitLine: GRID_LINES, nameLocation: 'middle', nameGap: 26, ...more });
const latencyAxis = () => axis('log', { axisLabel: { formatter: (value) => `${short(value)} ms`, hideOverlap: true } });

function element(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Names stand above their bars, which leaves a phone's whole width to the data.
function namesAxis(shown) {
  return {
    type: 'category',
    inverse: true,
    data: shown.map((group) => group.label + (group.ranked ? '' : ' (saturated, not ranked)')),
    axisLine: { show: false },
    axisTick: { show: false },
    z: 5,
    axisLabel: { inside: true, interval: 0, margin: 2, verticalAlign: 'bottom', padding: [0, 0, 11, 0], color: '#1f2630' },
  };
}

function draw(id, height, legend, option) {
  const figure = document.getElementById(id);
  if (option.series.every((series) => series.data.length === 0)) {
    figure.querySelector('figcaption').textContent = 'These files do not hold the data for this chart.';
    return;
  }
  const buttons = element('div', figure, { className: 'legend' });
  const box = element('div', figure, { className: 'chart' });
  box.style.height = `${height}px`;
  const chart = echarts.init(box, null, { renderer: 'svg' });
  chart.setOption({
    animation: false,
    textStyle: { color: FAINT },
    legend: { show: false },
    grid: { left: 4, right: 28, top: 16, bottom: 28, containLabel: true },
    ...option,
    tooltip: { confine: true, formatter: (point) => Object.assign(document.createElement('span'), { textContent: option.describe(point) }) },
  });
  for (const { label, colour } of legend) {
    const button = element('button', buttons, { type: 'button' });
    element('i', button).style.background = colour;
    button.append(label);
    button.addEventListener('click', () => {
      button.setAttribute('aria-pressed', button.getAttribute('aria-pressed') === 'false');
      chart.dispatchAction({ type: 'legendToggleSelect', name: label });
    });
  }
  window.addEventListener('resize', () => chart.resize());
}

function drawRows(id, shown, legend, option) {
  draw(id, 44 * shown.length + 50, legend, { yAxis: namesAxis(shown), grid: { left: 20, right: 66, top: 20, bottom: 28 }, ...option });
}

function line(group, data, more) {
  const type = ['solid', 'dashed', 'dotted', [10, 3, 2, 3]][group.repeat % 4];
  return { type: 'line', name: group.label, color: group.colour, data, symbol: 'circle', symbolSize: 3, ...more, lineStyle: { width: 2, type, ...more?.lineStyle } };
}

function bars(id, key, unit) {
  const shown = groups.filter((group) => group[key] !== undefined);
  drawRows(id, shown, [], {
    xAxis: axis('value', { splitNumber: 3, axisLabel: { formatter: short, hideOverlap: true } }),
    describe: (point) => `${point.name}: ${short(point.value)}${unit}`,
    series: [{
      type: 'bar',
      barWidth: 16,
      label: { show: true, position: 'right', formatter: (point) => short(point.value) + unit },
      data: shown.map((group) => ({ value: group[key], itemStyle: { color: group.colour } })),
    }],
  });
}

function ranking() {
  drawRows('ranking', groups, [], {
    grid: { left: 24, right: 30, top: 20, bottom: 28 },
    xAxis: latencyAxis(),
    describe: (point) => `${point.seriesName}: ${point.data.statistic} ${short(point.data.exact)} ms`,
    series: groups.map((group, row) => line(group,
      [[group.p50 === undefined ? 'mean' : 'p50', 'circle', 13], ['p99', 'emptyCircle', 11], ['p999', 'emptyCircle', 6]]
        .filter(([statistic]) => group[statistic] !== undefined)
        .map(([statistic, symbol, symbolSize]) => ({ value: [onLog(group[statistic]), row], exact: group[statistic], statistic, symbol, symbolSize })),
      {
        showAllSymbol: true,
        lineStyle: { width: 3 },
        markLine: { silent: true, z: 1, symbol: 'none', label: { show: false }, lineStyle: { type: 'dotted', opacity: 0.45 }, data: [{ yAxis: row }] },
      })),
  });
}

function percentiles() {
  const name = (oneIn) => `p${Number((100 - 100 / oneIn).toFixed(Math.max(0, Math.ceil(Math.log10(oneIn)) - 1)))}`;
  draw('percentiles', 380, having('curve'), {
    xAxis: axis('log', { min: 1, name: 'percentile', axisLabel: { formatter: name, hideOverlap: true } }),
    yAxis: latencyAxis(),
    describe: ({ seriesName, value }) => `${seriesName}: ${name(value[0])} ${short(value[2])} ms`,
    series: having('curve').map((group) => line(group, group.curve.map(([oneIn, ms]) => [oneIn, onLog(ms), ms]), { symbolSize: group.curve.length < 6 ? 8 : 2 })),
  });
}

function overTime(id, column, withPauses) {
  const shown = having('time');
  const seconds = shown.flatMap((group) => group.time.map(([second]) => second));
  const first = Math.floor(Math.min(0, ...seconds));
  const warmUp = { silent: true, itemStyle: { color: 'rgba(91, 102, 117, 0.09)' }, label: { position: 'insideTopRight', color: FAINT }, data: [[{ name: 'warm-up', xAxis: first }, { xAxis: 0 }]] };
  draw(id, 320, shown, {
    xAxis: axis('value', { name: 'seconds from the start of the measurement', min: first, max: Math.ceil(Math.max(1, ...seconds)), axisLine: { onZero: false }, axisLabel: { hideOverlap: true } }),
    yAxis: { ...latencyAxis(), axisLine: { onZero: false } },
    describe: ({ seriesName, value, data }) => `${seriesName}: ${data.role ? `GC pause in the ${data.role}, ` : ''}${short(value[2])} ms at ${short(value[0])} s`,
    series: [
      { type: 'line', data: [], markArea: first < 0 ? warmUp : undefined },
      ...shown.map((group) => line(group, group.time.map((point) => [point[0], onLog(point[column]), point[column]]))),
      ...(withPauses ? shown : []).map((group) => ({
        type: 'scatter',
        name: group.label,
        color: group.colour,
        symbolSize: 7,
        itemStyle: { opacity: 0.6 },
        // The JVM gives whole milliseconds, so a pause of 0 is one of about half.
        data: group.pauses.map(([second, ms, role]) => ({ value: [second, Math.max(0.5, ms), ms], role, symbol: PAUSE_SYMBOLS[role] })),
      })),
    ],
  });
}

function throughFaults(id, key, yAxis, unit) {
  const shown = having('timeline');
  const latency = key === 'worst';
  // Groups have their faults at nearly the same times, and the names would be printed over each other.
  const all = shown.flatMap((group) => group.faults);
  const named = (fault) => all.find(({ kind, at }) => kind === fault.kind && Math.abs(at - fault.at) < 1000) === fault;
  draw(id, 300, shown, {
    xAxis: axis('value', { name: 'seconds from the start of the measurement', max: 'dataMax', axisLine: { onZero: false }, axisLabel: { formatter: short, hideOverlap: true } }),
    yAxis,
    describe: ({ seriesName, value }) => (Array.isArray(value) ? `${seriesName}: ${short(value[1])}${unit} at ${short(value[0])} s` : seriesName),
    series: shown.map((group) => line(group,
      group.timeline[key].map((value, step) => [(step * group.timeline.step) / 1000, value]).filter(([, value]) => !latency || value > 0),
      {
        symbolSize: 2,
        lineStyle: { width: 1 },
        markLine: {
          silent: true, symbol: 'none', lineStyle: { type: 'dashed' }, label: { position: 'insideEndTop', formatter: ({ name }) => name },
          data: group.faults.map((fault) => ({ name: fault.kind, xAxis: fault.at / 1000, label: { show: named(fault) } })),
        },
      })),
  });
}

function breakdown() {
  const shown = having('parts');
  const total = (group) => Object.values(group.parts).reduce((sum, ms) => sum + Math.max(0, ms), 0);
  const parts = [...new Set(shown.flatMap((group) => Object.keys(group.parts)))].map((label) => ({ label, colour: PART_COLOURS[label] || '#7c6f64' }));
  const stacked = { type: 'bar', stack: 'all', barWidth: 18 };
  drawRows('breakdown', shown, parts, {
    xAxis: axis('value', { max: 100, interval: 25, splitLine: { show: false }, axisLabel: { formatter: '{value}%' } }),
    describe: ({ name, seriesName, data }) => `${name}: ${seriesName} ${short(data.ms)} ms`,
    series: [
      ...parts.map(({ label, colour }, index) => ({
        ...stacked,
        name: label,
        color: colour,
        label: { show: true, fontSize: 11, color: index < 2 && PART_COLOURS[label] ? '#1f2630' : '#fff', formatter: ({ data }) => (data.value > 14 ? short(data.ms) : '') },
        data: shown.map((group) => ({ ms: group.parts[label] || 0, value: (100 * Math.max(0, group.parts[label] || 0)) / total(group) })),
      })),
      { ...stacked, name: 'total', clip: false, label: { show: true, position: 'right', formatter: ({ data }) => `${short(data.ms)} ms` }, data: shown.map((group) => ({ ms: total(group), value: 0 })) },
    ],
  });
}

function partitions() {
  const shown = having('partitions');
  const last = Math.max(0, ...shown.flatMap((group) => group.partitions.map(([partition]) => partition)));
  draw('partitions', 340, shown, {
    xAxis: { type: 'category', name: 'partition', nameLocation: 'middle', nameGap: 26, data: Array.from({ length: last + 1 }, (_, partition) => partition) },
    yAxis: latencyAxis(),
    describe: ({ seriesName, value }) => `${seriesName}: partition ${value[0]}, ${short(value[2])} ms`,
    series: shown.flatMap((group) => [1, 2].map((column) => line(group,
      group.partitions.map((point) => [point[0], onLog(point[column]), point[column]]),
      { symbol: column === 1 ? 'circle' : 'emptyCircle', symbolSize: last > 50 ? 4 : 9, lineStyle: { width: 1, opacity: 0.4 } }))),
  });
}

function curve({ title, x, unit, categories, limit, lines = [] }, index) {
  element('h3', document.getElementById('curves'), { textContent: title });
  element('figcaption', element('figure', document.getElementById('curves'), { id: `curve-${index}` }));
  const places = lines.flatMap(({ dots }) => dots.map(([place]) => place));
  const wide = Math.min(...places) > 0 && Math.max(...places) / Math.min(...places) > 12;
  const latency = unit === ' ms';
  const objective = { silent: true, symbol: 'none', lineStyle: { color: FAINT }, label: { position: 'insideStartTop', formatter: 'objective' }, data: [{ yAxis: limit }] };
  draw(`curve-${index}`, 300, lines, {
    xAxis: categories
      ? axis('category', { name: x, data: categories, axisLabel: { interval: 0, width: 600 / categories.length, overflow: 'truncate', hideOverlap: true } })
      : axis(wide ? 'log' : 'value', { name: x, scale: true, axisLabel: { formatter: short, hideOverlap: true } }),
    yAxis: latency ? latencyAxis() : axis('value', { axisLabel: { formatter: (value) => short(value) + unit } }),
    describe: ({ seriesName, data }) => `${seriesName} at ${categories ? categories[data.value[0]] : data.value[0]}: ${short(data.exact)}${unit}, ${data.note}`,
    series: [
      ...lines.map((one) => line(one,
        [...one.dots].sort((a, b) => a[0] - b[0]).map(([place, exact, flaw, note]) => (
          { value: [place, latency ? onLog(exact) : exact], exact, note, symbol: flaw ? 'emptyCircle' : 'circle' })),
        { symbolSize: 8, showAllSymbol: true })),
      // The unseen dot stretches the axis to the objective.
      ...(limit === undefined ? [] : [{ type: 'line', silent: true, symbol: 'none', data: [[places[0], limit]], markLine: objective }]),
    ],
  });
}

curves.forEach(curve);
if (curves.length === 0) {
  document.getElementById('curves').remove();
}
if (span) {
  ranking();
  percentiles();
  overTime('time-p50', 1, false);
  overTime('time-p99', 2, true);
  breakdown();
  partitions();
} else {
  bars('ranking', 'rate', '/s');
  for (const id of ['percentiles', 'time-p50', 'breakdown', 'partitions']) {
    document.getElementById(id).closest('section').remove();
  }
}
if (document.getElementById('faults')) {
  throughFaults('faults-worst', 'worst', { ...latencyAxis(), axisLine: { onZero: false } }, ' ms');
  throughFaults('faults-done', 'done', axis('value'), ' messages');
}
bars('cpu', 'cpuMicros', ' µs');
