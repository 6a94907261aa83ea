# HTML and SVG, for the command's reports and Python's notebooks.
find_package(fmt 9 REQUIRED)

goku_join(goku_page_units page
  change_page.cpp chart.cpp diagnosis_page.cpp document.cpp drawing.cpp gain_chart.cpp layout.cpp
  recommendation_page.cpp)
add_library(goku_page STATIC ${goku_page_units})
goku_configure(goku_page)
target_compile_options(goku_page PRIVATE -O1)
target_link_libraries(goku_page PRIVATE goku::goku fmt::fmt)
