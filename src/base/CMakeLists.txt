layer(base cold 16 PUBLIC fmt::fmt PRIVATE reproc++)
