layer(timing cold 16
  HOT causes.cpp hindrances.cpp lane.cpp rows.cpp sm_model.cpp
  USES base launch ptx recording sim trace)
