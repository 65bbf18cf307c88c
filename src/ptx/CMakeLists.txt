layer(ptx PUBLIC fmt::fmt)
