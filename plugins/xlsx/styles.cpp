#include "xlsx/styles.hpp"

#include <fmt/core.h>

#include <vector>

namespace weir::xlsx {

std::string styles_xml() {
  constexpr std::size_t first_own_id = 164;
  // From Style::Date on.
  std::vector<std::string> codes{"yyyy-mm-dd",
                                 "yyyy-mm-dd hh:mm:ss",
                                 "yyyy-mm-dd hh:mm:ss.000",
                                 "yyyy-mm-dd hh:mm:ss &quot;UTC&quot;",
                                 "yyyy-mm-dd hh:mm:ss.000 &quot;UTC&quot;",
                                 "0"};
  for (int scale = 1; scale <= most_shown_scale; ++scale) codes.push_back("0." + std::string(scale, '0'));

  std::string formats;
  std::string styles = R"(<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>)"
                       R"(<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>)";
  for (std::size_t i = 0; i < codes.size(); ++i) {
    formats += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", first_own_id + i, codes[i]);
    styles += fmt::format(
        R"(<xf numFmtId="{}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>)",
        first_own_id + i);
  }
  return fmt::format(
      R"(<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">)"
      R"(<numFmts count="{}">{}</numFmts><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>)"
      R"(<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill>)"
      R"(<patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>)"
      R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
      R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
      R"(<cellXfs count="{}">{}</cellXfs>)"
      R"(<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
      codes.size(), formats, codes.size() + 2, styles);
}

}  // namespace weir::xlsx
