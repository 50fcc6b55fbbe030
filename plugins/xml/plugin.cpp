#include <weir/plugin.hpp>

#include "xml/source.hpp"
#include "xml/transforms.hpp"

WEIR_PLUGIN("xml", WEIR_VERSION, weir::xml::XmlSource, weir::xml::Search, weir::xml::Fields)
