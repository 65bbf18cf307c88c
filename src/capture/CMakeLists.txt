layer(capture cold 16 HOT log.cpp USES base launch profile ptx recording)
