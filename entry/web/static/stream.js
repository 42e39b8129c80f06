// The fridge sends something every ten seconds, so this much silence means that the way to it is gone.
const quietLimit = 16_000;

/**
 * Follows server-sent events until they fail or go quiet, and then calls onLost once.
 * @template Message
 * @param {string} path
 * @param {(message: Message | null) => void} onMessage It gets null for a heartbeat.
 * @param {() => void} onLost
 * @returns {() => void} Closes the stream.
 */
export function follow(path, onMessage, onLost) {
  const source = new EventSource(path);
  // The date, unlike a timer, moves on while a computer sleeps.
  let heard = Date.now();
  const watchdog = setInterval(() => { if (Math.abs(Date.now() - heard) > quietLimit) lose(); }, 500);
  function close() {
    clearInterval(watchdog);
    source.close();
  }
  function lose() {
    close();
    onLost();
  }
  /** @param {Message | null} message */
  function hear(message) {
    heard = Date.now();
    onMessage(message);
  }
  source.addEventListener('message', event => hear(JSON.parse(event.data)));
  source.addEventListener('heartbeat', () => hear(null));
  source.addEventListener('error', lose);
  return close;
}
