CXXFLAGS ?= -O2 -Wall -Wextra

out/bot: $(patsubst %.cpp,out/%.o,$(wildcard *.cpp))
	$(CXX) $(LDFLAGS) -o $@ $^ $(LDLIBS)

out/%.o: %.cpp $(wildcard *.h) Makefile
	@mkdir -p out
	$(CXX) -std=c++17 $(CXXFLAGS) -c -o $@ $<
