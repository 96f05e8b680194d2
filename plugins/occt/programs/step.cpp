// billet-step, which the `billet` command runs so as not to depend on OpenCascade itself.
// It is a filter: files, and replacing them safely, are left to its caller.

#include <iostream>
#include <sstream>

#include <Message.hxx>
#include <Message_Messenger.hxx>

#include <billet_occt.hpp>

int main(int count, char **arguments) {
    const std::string_view job = count == 2 ? arguments[1] : "";
    // Getting this far shows that the libraries load.
    if (job == "check") return 0;
    if (job != "write" && job != "read") {
        std::cerr << "usage: billet-step write < PART > STEP\n       billet-step read < STEP > PART\n"
                     "       billet-step check\n";
        return 2;
    }
    // OpenCascade reports on standard output.
    Message::DefaultMessenger()->ChangePrinters().Clear();
    std::ios::sync_with_stdio(false);
    try {
        std::ostringstream input;
        input << std::cin.rdbuf();
        if (job == "write") {
            std::cout << billet::occt::to_step(billet::Part::from_bytes(input.str()));
        } else {
            const auto [shape, name] = billet::occt::read_step(input.str());
            std::cout << billet::occt::to_part(shape, name).to_bytes();
        }
        if (!std::cout.flush()) throw std::runtime_error("the output could not be written");
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
