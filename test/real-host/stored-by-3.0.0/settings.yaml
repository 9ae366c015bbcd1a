ui-onboarding:
  welcomeNoticeVersion: 2026-08-13.1
dsh-squeeze:
  models:
    - nickname: thinker
      provider: one
      model: thinker
      reasoningEffort: high
      whenToUse: '难题: "hard" ones'
      contextWindow: 24000
    - nickname: reader
      provider: two
      model: reader
  fallback: true
  contextFillPercent: 70
  outputTokens: 4000
  callTimeoutSeconds: 120
  fetchTimeoutSeconds: 45
  maxUrls: 12
  maxAnswerChars: 3000
  minPageChars: 200
  shortPages: refuse
  privateAddresses: refuse
  maxParts: 2
  checkAnswers: false
  exactReads: true
  trimToolOutput: true
  trimAboveChars: 9000
  trimExcludeTools:
    - skill
    - grep
