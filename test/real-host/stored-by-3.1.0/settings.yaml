ui-onboarding:
  welcomeNoticeVersion: 2026-08-13.1
dsh-squeeze:
  models:
    - nickname: deep
      provider: one
      model: thinker
      reasoningEffort: high
      whenToUse: '合同: "long" ones'
      contextWindow: 28000
    - nickname: reader
      provider: two
      model: reader
  fallback: true
  contextFillPercent: 65
  outputTokens: 5000
  callTimeoutSeconds: 180
  fetchTimeoutSeconds: 50
  maxUrls: 11
  maxAnswerChars: 3500
  minPageChars: 250
  shortPages: refuse
  privateAddresses: refuse
  maxParts: 3
  ocrPages: 7
  checkAnswers: false
  exactReads: true
  trimToolOutput: true
  trimAboveChars: 9500
  trimExcludeTools:
    - skill
    - glob
