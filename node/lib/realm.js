// Node's own modules throw errors of the main realm, even at a caller in another.
'use strict';

const { fileURLToPath } = require('node:url');
const { types } = require('node:util');

/**
 * Throws the error, or its like in this realm.
 * @param {any} error
 * @returns {never}
 */
function rethrow(error) {
  if (error instanceof Error || error instanceof DOMException || !types.isNativeError(error))
    throw error;
  const ErrorType = [TypeError, RangeError].find(({ name }) => name === error.name) ?? Error;
  throw Object.assign(new ErrorType(error.message), error);
}

/** @param {URL} url */
function pathOf(url) {
  try {
    return fileURLToPath(url);
  } catch (error) {
    return rethrow(error);
  }
}

exports.pathOf = pathOf;
exports.rethrow = rethrow;
