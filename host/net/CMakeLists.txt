polyhive_add_layer(net USES base
  LIBRARIES Boost::headers PkgConfig::SECURITY ${CMAKE_DL_LIBS}
  SOURCES auth_to_local.cpp channel.cpp connector.cpp endpoint.cpp exposure.cpp frames.cpp http.cpp http_exchange.cpp
          key_store.cpp local_file.cpp mismatch.cpp sasl.cpp secret.cpp socket.cpp stream.cpp tls.cpp token_format.cpp
          url.cpp web.cpp)

if(Boost_VERSION VERSION_LESS 1.82)
  polyhive_add_sources(net boost_url boost_url.cpp)
else()
  find_package(Boost REQUIRED COMPONENTS url GLOBAL)
  target_link_libraries(polyhive_net PRIVATE Boost::url)
endif()

if(POLYHIVE_KERBEROS)
  polyhive_add_sources(net kerberos cyrus.cpp gss.cpp kerberos.cpp tickets.cpp token.cpp)
else()
  polyhive_add_sources(net kerberos no_kerberos.cpp)
endif()
