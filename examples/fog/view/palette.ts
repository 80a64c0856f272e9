export const NIGHT = '#06070d';
export const GEM = '#6ff3e4';
export const DANGER = '#ff5470';
export const SHADE = '#8a5cff';
export const FIRE = '#ffab4a';

/** By slot. */
export const PLAYERS = [
  { name: 'Amber', colour: '#ffc65c' },
  { name: 'Sky', colour: '#6cb8ff' },
  { name: 'Rose', colour: '#ff8fc4' },
  { name: 'Moss', colour: '#9ce070' },
  { name: 'Violet', colour: '#c09bff' },
  { name: 'Snow', colour: '#eef1f7' },
];
