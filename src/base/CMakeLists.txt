layer(base warm 16 PUBLIC fmt::fmt PRIVATE reproc++)
