polyhive_add_layer(settings USES config
  LIBRARIES polyhive_toml
  SOURCES key_table.cpp keys.cpp own_uris.cpp packing.cpp settings.cpp site_settings.cpp site_storage.cpp
          toml_file.cpp)
