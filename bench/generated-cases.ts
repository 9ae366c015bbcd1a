export const generatedCases = () => []
