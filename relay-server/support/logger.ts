export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
export type LogFields = Readonly<Record<string, string | number | boolean | undefined>>;

/** Gets every event. Fields never hold a ticket, a resume token, a seed or a room's code. */
export type Logger = (level: LogLevel, event: string, fields: LogFields) => void;

/** One JSON object a line, so that no text from a client can pass for a line of its own. */
export function jsonLogger(lowest: LogLevel, write: (line: string) => void): Logger {
  return (level, event, fields) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(lowest)) return;
    write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`);
  };
}

export function describeError(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
