# On the newest Cordis that DSH 0.1.0-rc.8 allows, it does not boot.
overrides:
  "@deepseek-ai/cordis": 4.0.1
  "@deepseek-ai/cordis-plugin-group": 1.0.1
  "@deepseek-ai/cordis-plugin-hmr": 1.0.16
  "@deepseek-ai/cordis-plugin-include": 1.0.6
  "@deepseek-ai/cordis-plugin-loader": 1.0.2
  "@deepseek-ai/cordis-plugin-timer": 1.1.3
