// Newer than the oldest browsers. The pages work without them.

interface HTMLElement {
  inert?: boolean;
}

interface Navigator {
  userActivation?: { hasBeenActive: boolean };
}
