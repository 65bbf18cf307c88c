layer(timing cold 16 HOT sm_model.cpp USES base launch ptx recording sim trace)
