import { localForms } from './local-forms.js';
import { onlineForms, type Venue } from './online-forms.js';

export type Form = keyof typeof localForms | keyof typeof onlineForms;

export function run(form: Form, venue: Venue): Promise<unknown> {
  return { ...localForms, ...onlineForms }[form](venue);
}
