// Preloaded by each process of the tests in place of tsx, which takes about 70% longer to start one.
import { register } from 'node:module';

process.setSourceMapsEnabled(true);
register('./hooks.js', import.meta.url);
