// The module's settings and flags, for Foundry's published types.

declare interface SettingConfig {
  "dicetray.pairing": string;
  "dicetray.chat": boolean;
}

declare interface FlagConfig {
  ChatMessage: { dicetray: { fact: string } };
}
