// A client built on the competition's own rules. It exits at the first line that those rules would
// not have produced, and otherwise logs it and plays a random valid action.
#include <arpa/inet.h>
#include <sys/socket.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "game.h"

using namespace project_acpc_server;

static void require(bool holds, const char* what, const std::string& line) {
  if (holds) return;
  fprintf(stderr, "%s: %s\n", what, line.c_str());
  exit(3);
}

int main(int, char** argv) {
  Game* game = readGame(fopen(argv[1], "r"));
  require(game, "bad game file", argv[1]);
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = inet_addr(argv[2]);
  address.sin_port = htons(atoi(argv[3]));
  int dealer = socket(AF_INET, SOCK_STREAM, 0);
  require(connect(dealer, (sockaddr*)&address, sizeof address) == 0, "no dealer", argv[3]);
  FILE *in = fdopen(dealer, "r"), *out = fdopen(dealer, "w"), *log = fopen(argv[4], "a");
  fputs("VERSION:2.0.0\r\n", out);
  fflush(out);
  char buffer[4096];
  int expected = 0;
  while (fgets(buffer, sizeof buffer, in)) {
    std::string line(buffer, strlen(buffer) - 2);
    require(buffer[line.size()] == '\r', "no CRLF", line);
    MatchState match;
    State* state = &match.state;
    require(readMatchState(line.c_str(), game, &match) == (int)line.size(), "unreadable", line);
    printMatchState(game, &match, sizeof buffer, buffer);
    require(line == buffer, "not as the dealer prints it", line);
    int actions = 0;
    for (int round = 0; round <= state->round; round++) actions += state->numActions[round];
    require(actions == expected, "a state was skipped or repeated", line);
    expected = stateFinished(state) ? 0 : actions + 1;
    if (stateFinished(state)) {
      fprintf(log, "%f\n", valueOfState(game, state, match.viewingPlayer));
      fflush(log);
    } else if (currentPlayer(game, state) == match.viewingPlayer) {
      Action action = {rand() % 5 ? a_call : a_fold, 0};
      int least, most;
      if (rand() % 3 == 0 && raiseIsValid(game, state, &least, &most))
        action = {a_raise, rand() % 8 ? least + rand() % 2 * (rand() % (most - least + 1) / 8) : most};
      if (!isValidAction(game, state, 0, &action)) action = {a_call, 0};
      printAction(game, &action, sizeof buffer, buffer);
      fprintf(out, "%s:%s\r\n", line.c_str(), buffer);
      fflush(out);
    }
  }
}
