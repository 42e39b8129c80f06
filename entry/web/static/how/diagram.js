// The way that a change takes, drawn with the controllers that really run.

import {svg} from '../dom.js';

/** @import {Step} from '../types.js' */
/** @typedef {[x: number, y: number][]} Route */

const width = 360, down = 14, up = 346, entryY = 84, informerY = 152, firstRow = 216, rowHeight = 37;

/** @type {Record<string, string>} */
const jobs = {
  body: 'replaces parts', lighting: 'follows the door', cooling: 'holds the setpoint', profile: 'ramps and holds',
  defrost: 'clears the coil', alarm: 'watches for trouble', notify: 'calls a webhook', fleet: 'reports to a cluster',
};

/** @param {string} title @param {string} note @param {number} x @param {number} y Its middle. @param {number} boxWidth */
function station(title, note, x, y, boxWidth) {
  return svg('g', {class: 'station'}, svg('rect', {x, y: y - 22, width: boxWidth, height: 44, rx: 10}),
    svg('text', {class: 'title', x: x + boxWidth / 2, y: y - 2}, title), svg('text', {class: 'note', x: x + boxWidth / 2, y: y + 13}, note));
}

/** @param {string} name @param {number} y */
function controllerRow(name, y) {
  const queue = svg('g', {class: 'station'}, svg('rect', {x: 36, y: y - 10, width: 54, height: 20, rx: 5}), svg('path', {d: `M54 ${y - 10}v20M72 ${y - 10}v20`}));
  const worker = svg('g', {class: 'station row', 'data-controller': name}, svg('rect', {x: 112, y: y - 15, width: 212, height: 30, rx: 9}),
    svg('text', {class: 'title', x: 123, y: y + 4.5}, name), svg('text', {class: 'note', x: 314, y: y + 4}, jobs[name] ?? ''));
  return {y, queue, worker};
}

/** @param {Route} route */
function wire(route) {
  const [[fromX, fromY], [x, y]] = route.slice(-2), angle = Math.atan2(y - fromY, x - fromX) * 180 / Math.PI;
  return svg('g', {class: 'wire'}, svg('polyline', {points: route.join(' ')}), svg('path', {d: 'M0 0l-7-4v8z', transform: `translate(${x} ${y}) rotate(${angle})`}));
}

/** @param {string[]} controllers */
export function diagram(controllers) {
  const rows = new Map(controllers.map((name, i) => [name, controllerRow(name, firstRow + i * rowHeight)]));
  const hardwareY = firstRow + controllers.length * rowHeight + 28;
  const entry = station('Entry', 'admits, stores and announces', 60, entryY, 240), informer = station('Informer', 'one cache that all share', 60, informerY, 240);
  const guard = station('Guard', 'has the last word', 36, hardwareY, 116), relays = station('Relays', 'and the sensors', 174, hardwareY, 150);

  /** @type {Record<string, (y: number) => Route>} */
  const routes = {
    command: () => [[180, 30], [180, entryY - 22]],
    announce: () => [[180, entryY + 22], [180, informerY - 22]],
    wake: y => [[60, informerY], [down, informerY], [down, y], [36, y]],
    take: y => [[90, y], [112, y]],
    drive: y => [[152, y], [174, y]],
    write: y => [[324, y], [up, y], [up, entryY], [300, entryY]],
  };
  const element = svg('svg', {
    class: 'diagram', viewBox: `0 0 ${width} ${hardwareY + 26}`, role: 'img',
    'aria-label': `Commands go to the entry. The informer hears of each change, and wakes the controllers through their queues: ${controllers.join(', ')}. ` +
      'They write back to the entry, and the guard switches the relays.',
  },
  wire(routes.command(0)), wire(routes.announce(0)), ...['wake', 'drive', 'write'].map(name => wire(routes[name](hardwareY))),
  ...[...rows.values()].flatMap(row => [...['wake', 'take', 'write'].map(name => wire(routes[name](row.y))), row.queue, row.worker]),
  svg('text', {class: 'people', x: 180, y: 20}, 'this page · MQTT · CLI · kubectl'),
  svg('text', {class: 'column', x: 37, y: firstRow - 22}, 'Queues'), svg('text', {class: 'column', x: 113, y: firstRow - 22}, 'Controllers'),
  svg('text', {class: 'column', x: 37, y: hardwareY - 29}, 'Hardware'), entry, informer, guard, relays);

  /** Which way a step goes, and where it arrives. @param {Step} step @returns {{route?: Route, at: Element} | undefined} */
  function place(step) {
    const row = rows.get(step.who ?? '');
    switch (step.what) {
      case 'write':
        if (step.via !== 'controller') return {route: routes.command(0), at: entry};
        return {route: step.who === 'hardware' ? routes.write(hardwareY) : row && routes.write(row.y), at: entry};
      case 'list': case 'watch': case 'event': return {route: routes.announce(0), at: informer};
      case 'enqueue': return row && {route: routes.wake(row.y), at: row.queue};
      case 'reconcile': return row && {route: routes.take(row.y), at: row.worker};
      case 'backoff': return row && {route: routes.take(row.y).reverse(), at: row.queue};
      case 'pin': return {route: [...routes.wake(hardwareY), ...routes.drive(hardwareY)], at: relays};
    }
  }

  /** @param {Record<string, boolean>} crashed */
  function markCrashed(crashed) {
    for (const [name, row] of rows) row.worker.classList.toggle('crashed', crashed[name] ?? false);
  }
  return {element, place, markCrashed};
}
