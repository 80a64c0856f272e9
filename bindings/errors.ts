/** A failure that the engine can name. `code` is stable; the message says what to do about it. */
export class RetickError extends Error {
  override readonly name: string = 'RetickError';

  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
