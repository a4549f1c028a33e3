'use strict';

const { makeError, native } = require('./native.js');

/** @import { Failure } from './native.js' */
/** @typedef {{ hasEnded: boolean, settle: () => void, next?: Read }} Read */

/**
 * Settles a context's reads in the order of their calls. The core copies data in that order, but a
 * small read may be over at once while an earlier one's report still waits for the event loop.
 */
class ReadQueue {
  /** @type {Read | undefined} */
  #first;
  /** @type {Read | undefined} */
  #last;
  #isScheduled = false;

  /**
   * @template T
   * @param {(done: (failure?: Failure) => void) => boolean} begin Returns true if the read is over.
   * @param {() => T} finish Makes the result. It keeps alive what the read writes to.
   * @returns {Promise<T>}
   */
  start(begin, finish) {
    return new Promise((resolve, reject) => {
      /** @type {Failure | undefined} */
      let failure;
      /** @type {Read} */
      const read = {
        hasEnded: false,
        next: undefined,
        settle() {
          try {
            if (failure) throw makeError(failure);
            resolve(finish());
          } catch (error) {
            reject(error);
          }
        },
      };
      read.hasEnded = begin((reported) => {
        failure = reported;
        read.hasEnded = true;
        this.#schedule();
      });
      if (this.#last) this.#last.next = read;
      else this.#first = read;
      this.#last = read;
      this.#schedule();
    });
  }

  /** Blocks until every read has settled. */
  drain() {
    while (this.#first) {
      if (this.#first.hasEnded) this.#settleFirst();
      else native.awaitReports();
    }
  }

  /** One read to a microtask, so that its awaiter sees a buffer before the next read fills it. */
  async #schedule() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    while (this.#first?.hasEnded) {
      await undefined;
      this.#settleFirst();
    }
    this.#isScheduled = false;
  }

  #settleFirst() {
    const read = this.#first;
    if (!read?.hasEnded) return;
    this.#first = read.next;
    if (!read.next) this.#last = undefined;
    read.settle();
  }
}

exports.ReadQueue = ReadQueue;
