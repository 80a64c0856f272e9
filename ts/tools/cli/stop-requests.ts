/** Read as the command loads, since the parent may end while the relay is still starting. */
const FIRST_PARENT = process.ppid;
const PARENT_POLL_MS = 250;
/** npm passes on a signal that the relay also had itself, when it was sent to their whole group. */
const ECHO_MS = 1000;

/** Whether npm, or npx, runs this command and waits for it, as it does unless the script has a lone `&`. */
function isRunByNpm(): boolean {
  const script = process.env.npm_lifecycle_script ?? '';
  return /(^|[\s"'])retick["']?( relay\b|$)/.test(script) && !/(?<![&>])&(?![&>])/.test(script);
}

/** Calls `stop` each time that a service is asked to. It `drains` the first time, unless that is SIGINT. */
export function onStopRequest(stop: (cause: string, drains: boolean) => void): void {
  const underNpm = isRunByNpm();
  let firstAtMs: number | undefined;
  const terminate = (cause: string): void => {
    const drains = firstAtMs === undefined;
    firstAtMs ??= performance.now();
    if (drains || !underNpm || performance.now() - firstAtMs > ECHO_MS) stop(cause, drains);
  };
  process.on('SIGTERM', terminate).on('SIGINT', (signal) => stop(signal, false));
  if (!underNpm) return;

  // npm signals only the script's shell, and some shells then end without passing the signal on.
  const poll = setInterval(() => {
    if (process.ppid === FIRST_PARENT) return;
    clearInterval(poll);
    if (firstAtMs === undefined) terminate('parent ended');
  }, PARENT_POLL_MS).unref();
}
