layer(ptx hot 16 USES base)
