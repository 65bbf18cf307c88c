layer(guess warm 16 USES base launch ptx sim trace volume)
