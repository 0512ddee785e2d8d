find_package(draco REQUIRED)
find_package(nlohmann_json REQUIRED)
afterglow_tests(geometry afterglow::geometry afterglow::render draco::draco_static
    nlohmann_json::nlohmann_json)
