'use strict';

// The build makes this of load.mjs and xxh32.mjs.
const LOADER = '../dist/load.js';

/**
 * @returns {typeof import('./load.mjs', { with: { 'resolution-mode': 'import' } })
 *   & typeof import('./xxh32.mjs', { with: { 'resolution-mode': 'import' } })}
 */
const loader = () => require(LOADER);

exports.loader = loader;
