// Counts the time that a person is really at work: page in view, and touched not long ago.

// Long enough to read an article without scrolling.
const IDLE_AFTER_MS = 120000;

class ActiveClock {
  constructor(seconds, signal) {
    this.counted = seconds;
    this.lastInput = this.lastCount = performance.now();
    this.visible = !document.hidden;
    const touch = () => {
      this.count();
      this.lastInput = performance.now();
      this.visible = !document.hidden;
    };
    for (const type of ["pointerdown", "pointermove", "keydown", "input", "wheel", "visibilitychange"]) {
      document.addEventListener(type, touch, { signal, passive: true, capture: true });
    }
  }

  count() {
    const now = performance.now();
    const until = Math.min(now, this.lastInput + IDLE_AFTER_MS);
    if (this.visible) this.counted += Math.max(0, until - this.lastCount) / 1000;
    this.lastCount = now;
  }

  atLeast(seconds) {
    this.counted = Math.max(this.counted, seconds);
  }

  get seconds() {
    this.count();
    return Math.round(this.counted * 10) / 10;
  }
}
