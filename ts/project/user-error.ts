/** A mistake that the user can fix from the message alone, so tools print it without a stack trace. */
export class UserError extends Error {
  override readonly name = 'UserError';
}
