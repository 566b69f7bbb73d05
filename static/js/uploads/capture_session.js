// One capture: keeps the audio until the server has confirmed it.

import { finishTransfer, sendChunk, startTransfer } from "./transfer.js";

const SAMPLE_SIZE = 3;
const SEND_INTERVAL = 1; // Seconds of audio: about the most that a closed tab loses.

export class CaptureSession {
  #blocks = []; // Audio that is not in a blob yet.
  #blobs = []; // Unconfirmed audio. The browser moves blobs to disk during a long outage.
  #capturedSize = 0;
  #blobbedSize = 0;
  #savedSize = 0;
  #wake = () => {};
  isStopped = false;

  constructor({ sampleRate, channelCount }) {
    this.format = { sample_rate: sampleRate, channel_count: channelCount };
    this.frameSize = channelCount * SAMPLE_SIZE;
    this.byteRate = sampleRate * this.frameSize;
  }

  get capturedSeconds() {
    return this.#capturedSize / this.byteRate;
  }

  get savedSeconds() {
    return this.#savedSize / this.byteRate;
  }

  addBlock(bytes) {
    if (this.isStopped) return;
    this.#blocks.push(bytes);
    this.#capturedSize += bytes.length;
    // Audio drives the sending, because a hidden tab's timers are throttled.
    if (this.#capturedSize - this.#blobbedSize >= SEND_INTERVAL * this.byteRate) this.#flushBlocks();
  }

  stop() {
    this.isStopped = true;
    this.#flushBlocks();
  }

  /** Resolves when the capture is stopped and all of it is on the server. */
  async send(form) {
    const { url, offsets: [headerSize] } = await startTransfer(form, this.format);
    while (!this.isStopped || this.#blobs.length) {
      if (!this.#blobs.length) {
        await new Promise((resolve) => { this.#wake = resolve; });
        continue;
      }
      const offset = headerSize + this.#savedSize;
      this.#dropBytes((await sendChunk(url, 0, offset, new Blob(this.#blobs.slice(0, 60)))) - offset);
    }
    await finishTransfer(url);
  }

  /** Returns the unconfirmed audio as a WAV file, or null if there is none. */
  buildRemainder() {
    const data = new Blob(this.#blobs).slice((this.frameSize - (this.#savedSize % this.frameSize)) % this.frameSize);
    const { sample_rate: sampleRate, channel_count: channelCount } = this.format;
    const description = [16, 1 | (channelCount << 16), sampleRate, this.byteRate, this.frameSize | ((8 * SAMPLE_SIZE) << 16)];
    const parts = ["RIFF", Uint32Array.of(36 + data.size), "WAVEfmt ", Uint32Array.from(description), "data", Uint32Array.of(data.size), data];
    return data.size ? new Blob(parts, { type: "audio/wav" }) : null;
  }

  #flushBlocks() {
    if (this.#blocks.length) this.#blobs.push(new Blob(this.#blocks.splice(0)));
    this.#blobbedSize = this.#capturedSize;
    this.#wake();
  }

  #dropBytes(size) {
    if (size < 0) throw new Error(`The server has lost ${-size} bytes of the capture.`);
    this.#savedSize += size;
    while (this.#blobs.length && size >= this.#blobs[0].size) size -= this.#blobs.shift().size;
    if (size) this.#blobs[0] = this.#blobs[0].slice(size);
  }
}
