CREATE TABLE `_weir_state` (
  `state` bigint(20) NOT NULL,
  `entry` varchar(255) NOT NULL,
  `name` longtext NOT NULL,
  `value` longtext NOT NULL,
  `revision` bigint(20) DEFAULT NULL,
  PRIMARY KEY (`state`,`entry`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
INSERT INTO `_weir_state` VALUES
(7098495242517187633,'','csv /tmp/weir-nights/inbox/ -> files','1',1798723972177516),
(7098495242517187633,'58611f8d7be1fe2c3921234764190df9','weir','{\"version\":1,\"run\":1,\"numbers_files\":false,\"removed\":false,\"tables\":[{\"database\":\"\",\"table\":\"files\"}]}',NULL),
(7098495242517187633,'9d50abcce78eafd7e9f8fc5f019f6055','file:/tmp/weir-nights/inbox/a.csv','{\"read\":\"all\",\"size\":5,\"modified\":1798723967700286965,\"touched\":1798723967700286965,\"hash\":\"07771a0119baa49e0f8159cbde456205\",\"records\":1,\"line\":2,\"on_line\":1}',NULL),
(7098495242517187633,'cb1b77c8ce232a612635fb7402ce519c','file:/tmp/weir-nights/inbox/b.csv','{\"read\":\"all\",\"size\":5,\"modified\":1798723967700386652,\"touched\":1798723967700386652,\"hash\":\"71468bff1df6d649f8604e2dd7154c5b\",\"records\":1,\"line\":2,\"on_line\":1}',NULL);
CREATE TABLE `files` (
  `id` bigint(20) DEFAULT NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_nopad_bin ROW_FORMAT=DYNAMIC;
INSERT INTO `files` VALUES
(1),
(2);
