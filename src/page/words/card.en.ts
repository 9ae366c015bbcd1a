export const cardEn = {
  'card.running': 'Reading…',
  'card.failed': 'Failed',
  'card.sizes': '{read} characters read → {returned} returned',
}
