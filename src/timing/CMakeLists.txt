layer(timing cold 16 USES base launch ptx recording sim trace)
