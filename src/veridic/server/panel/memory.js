// What the browser keeps. Where storage is forbidden or full, the panel goes on without it.

function kept(storage, name) {
  return {
    get() {
      try {
        return window[storage].getItem(`veridic.${name}`);
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        if (value) window[storage].setItem(`veridic.${name}`, value);
        else window[storage].removeItem(`veridic.${name}`);
      } catch {
        this.get = () => value;
      }
    },
  };
}

export const theme = kept("localStorage", "theme");
export const conversation = kept("localStorage", "conversation");
export const world = kept("localStorage", "world");
export const token = kept("sessionStorage", "token");
export const lastTurn = kept("sessionStorage", "turn");
