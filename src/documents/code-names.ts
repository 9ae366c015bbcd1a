export const CODE_NAME =
  /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|rb|go|rs|java|kts?|scala|swift|cs|[ch](?:pp|xx)?|cc|hh|php|lua|dart|exs?|pl|r|sql|(?:ba|z)?sh|ps1|proto|zig)$/i
