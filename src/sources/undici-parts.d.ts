/** Imported only to be loaded ahead of the rest of undici. The build fails if one of them moves. */
declare module 'undici/lib/*' {}
