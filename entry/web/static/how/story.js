// Makes a story of the trace: puts it in order, leaves the routine out, and finds the words.

/** @import {Step} from '../types.js' */

/** The entry logs a write after announcing it, so an informer can be the first to tell. @param {Step[]} steps */
export function inOrder(steps) {
  const writes = new Map(steps.filter(step => step.what === 'write').map(step => [step.version, step]));
  const ordered = new Set();
  for (const step of steps) {
    if (step.what === 'event' && writes.has(step.version)) ordered.add(writes.get(step.version));
    ordered.add(step);
  }
  return /** @type {Step[]} */ ([...ordered]);
}

/** Each reading of a probe leads to these writes, all day long. @param {Step} write */
function isRoutine(write) {
  if (write.via !== 'controller' || write.detail !== 'MODIFIED') return write.kind === 'Event' || write.kind === 'Lease';
  return !['Door', 'Relay', 'Alarm'].includes(write.kind ?? '');
}

/**
 * Returns a filter that drops the routine. A queue does not know what woke it,
 * so a wake-up is kept if the informer's latest news was worth keeping.
 */
export function newsFilter() {
  const versions = new Set(), woken = new Set();
  let afterNews = 0;
  /** @param {Step} step */
  return step => {
    switch (step.what) {
      case 'write':
        if (versions.size > 500) versions.clear(); // not every kind has an informer
        return !isRoutine(step) && Boolean(versions.add(step.version));
      case 'event':
        if (step.kind?.startsWith('probes')) afterNews = 0;
        if (!versions.delete(step.version)) return false;
        afterNews = performance.now();
        return true;
      case 'enqueue':
        return afterNews > 0 && performance.now() - afterNews < 250 && !woken.has(step.who) && Boolean(woken.add(step.who));
      case 'reconcile':
        return woken.delete(step.who);
      default:
        return true;
    }
  };
}

/** Gathers the steps that several controllers take for the same key. @param {Step[]} steps */
export function beats(steps) {
  /** @type {Step[][]} */
  const all = [];
  for (const step of steps) {
    const last = all.at(-1), gathers = ['enqueue', 'reconcile', 'backoff'].includes(step.what);
    if (gathers && last?.[0].what === step.what && last[0].name === step.name) last.push(step);
    else all.push([step]);
  }
  return all;
}

/** @type {Record<string, string>} */
const verbs = {ADDED: 'creates', MODIFIED: 'changes', DELETED: 'deletes'};

/** Where a beat happened, and what. @param {Step[]} beat @returns {[string, string]} */
export function sentence(beat) {
  const {what, who, via, kind = '', name, detail = ''} = beat[0], all = [...new Set(beat.map(step => step.who))].join(', ');
  const plural = kind.split('.')[0], fault = detail.replaceAll('-', ' ');
  switch (what) {
    case 'write': return ['entry', `${via === 'controller' ? who : `${via?.toUpperCase()} client`} ${verbs[detail]} ${kind} ${name}`];
    case 'event': return ['informer', `${detail.toLowerCase()}: ${plural}/${name}`];
    case 'enqueue': return ['queue', `${name} is queued for ${all}`];
    case 'reconcile': return ['controller', `${name} is reconciled by ${all}`];
    case 'backoff': return ['failure', `${all} failed on ${name}; retry in ${beat.at(-1)?.detail}`];
    case 'pin': return ['relay', `${name} switches ${detail}`];
    case 'break': return ['fault', `${name}: ${fault}`];
    case 'mend': return ['mended', `${name}: no longer ${fault}`];
    default: return ['informer', `${what}: ${plural}`];
  }
}
