layer(guess cold 16 USES base launch ptx sim trace volume)
