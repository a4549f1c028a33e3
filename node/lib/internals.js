'use strict';

/**
 * What the package's modules share about the instances of a class, out of the users' sight.
 * @template State
 */
class Internals {
  /** @type {WeakMap<object, State>} */
  #states = new WeakMap();
  #className;

  /** @param {string} className */
  constructor(className) {
    this.#className = className;
  }

  /**
   * @param {object} instance
   * @param {State} state
   */
  set(instance, state) {
    this.#states.set(instance, state);
  }

  /**
   * @param {any} instance
   * @param {string} subject How to name it, should it be something else.
   * @param {string} [key] Its name within the subject, if that is a record.
   */
  of(instance, subject = 'this', key = undefined) {
    const state = this.#states.get(instance);
    if (state !== undefined) return state;
    const place = key === undefined ? subject : `${subject}: ${JSON.stringify(key)}`;
    throw new TypeError(`${place} must be an ${this.#className}`);
  }
}

exports.Internals = Internals;
