import type { Writable } from 'node:stream';
import { isPromise } from './task.js';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
export type LogFields = Readonly<Record<string, string | number | boolean | undefined>>;

/** Gets every event. Fields never hold a ticket, a resume token, a seed or a room's code. */
export type Logger = (level: LogLevel, event: string, fields: LogFields) => void;

const MAX_BACKLOG_BYTES = 2 ** 20;

const ignore = (): void => undefined;

/**
 * One JSON object a line, so that no text from a client can pass for a line of its own. Matches matter more than
 * their log: a line that cannot be written, or that a slow reader has no room for, is counted and dropped.
 */
export function jsonLogger(lowest: LogLevel, stream: Writable): Logger {
  let lostLines = 0;
  const write = (level: LogLevel, event: string, fields: LogFields, lines: number): void => {
    const line = `${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`;
    stream.write(Buffer.from(line), (error) => {
      if (error) lostLines += lines;
    });
  };
  surviveErrorsOf(stream);
  return (level, event, fields) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(lowest)) return;
    if (stream.writableLength >= MAX_BACKLOG_BYTES) return void lostLines++;
    unblock(stream);
    const lines = lostLines;
    lostLines = 0;
    if (lines > 0) write('warn', 'log lines lost', { lines }, lines);
    write(level, event, fields, 1);
  };
}

/** With no listener, a failed write ends the process. */
export function surviveErrorsOf(stream: Writable): void {
  if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
}

/**
 * Node opens a POSIX pipe so that writes never wait, but starting a child that inherits it, as esbuild does, undoes
 * that. A reader that stalled would then stop every room's clock. Only the stream's handle can set it back.
 */
function unblock(
  stream: Writable & { isTTY?: boolean; _handle?: { setBlocking?(on: boolean): void } },
): void {
  if (!stream.isTTY && process.platform !== 'win32') stream._handle?.setBlocking?.(false);
}

/** A game's own logger, whose failures have nowhere to be reported and must not reach the rooms. */
export function harmless(log: (...entry: Parameters<Logger>) => unknown): Logger {
  return (level, event, fields) => {
    try {
      const result = log(level, event, fields);
      if (isPromise(result)) result.then(undefined, ignore);
    } catch {
      // The line is lost.
    }
  };
}

export function describeError(error: unknown): string {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
