// The rows of one COPY TO, as they come.
#pragma once

#include "postgres/client.hpp"
#include "tables/raw_rows.hpp"

namespace weir::pg {

/// About how many bytes of rows make a split.
inline constexpr std::size_t split_bytes = std::size_t{256} << 10;

class CopiedRows {
 public:
  /// Starts it. The connection must outlive this.
  CopiedRows(Client client, const std::string& query);

  /// A split's worth, as binary_rows.hpp reads them. From the end on, it gives none.
  tables::RawRows fetch();

 private:
  Client client_;
  std::size_t last_size_ = 0;
  bool has_header_ = false;
  bool has_ended_ = false;
};

}  // namespace weir::pg
