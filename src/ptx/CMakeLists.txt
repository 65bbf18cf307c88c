layer(ptx warm 16 USES base)
