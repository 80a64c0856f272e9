import { testPages } from './test-pages.js';

testPages({ linkC: true });
