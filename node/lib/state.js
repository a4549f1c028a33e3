'use strict';

/**
 * What the package's modules share about the instances of a class, out of the users' sight.
 * @template State
 */
class States {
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
   */
  of(instance, subject = 'this') {
    const state = this.#states.get(instance);
    if (state === undefined) throw new TypeError(`${subject} must be an ${this.#className}`);
    return state;
  }
}

module.exports = { States };
